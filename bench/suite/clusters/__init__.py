"""All-nodes clustering, beside Leiden, Louvain and Infomap."""
